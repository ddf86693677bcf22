# Keeps space for 100 more rooms, on 2 to 20 servers.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: thrustline
spec:
  fleetName: thrustline
  policy:
    type: Counter
    counter:
      key: rooms
      bufferSize: 100
      minCapacity: 200
      maxCapacity: 2000
