# Each folder uses only those above it, and proto/.
