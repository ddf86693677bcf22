# Finds a server for one more room of up to 8 players. One that is in use comes before an idle one, and the fuller first.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  scheduling: Packed
  priorities:
    - type: Counter
      key: rooms
      order: Ascending
  selectors:
    - gameServerState: Allocated
      matchLabels:
        agones.dev/fleet: thrustline
      counters:
        rooms:
          minAvailable: 1
        players:
          minAvailable: 8
    - gameServerState: Ready
      matchLabels:
        agones.dev/fleet: thrustline
      counters:
        rooms:
          minAvailable: 1
  # Holds the place until the server next reports its own count.
  counters:
    rooms:
      action: Increment
      amount: 1
