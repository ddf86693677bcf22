# One folder of tests for each layer.
