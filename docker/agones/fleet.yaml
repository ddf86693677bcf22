# Servers that each hold many rooms. docs/operations.md tells how to use these three files.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: thrustline
spec:
  replicas: 2
  scheduling: Packed
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          protocol: UDP
          containerPort: 7777
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      # Keep the capacities equal to the limits below: the autoscaler plans new servers by these.
      counters:
        rooms:
          count: 0
          capacity: 100
        players:
          count: 0
          capacity: 500
      template:
        spec:
          # Longer than THRUSTLINE_DRAIN_FOR.
          terminationGracePeriodSeconds: 330
          containers:
            - name: thrustline
              # Your own build of docker/Dockerfile, with your scenes in it.
              image: registry.example.com/thrustline:1.0.0
              args: [serve, /usr/local/share/thrustline/scenes, --agones]
              env:
                - name: THRUSTLINE_KEY
                  valueFrom:
                    secretKeyRef:
                      name: thrustline
                      key: key
                - name: THRUSTLINE_MAX_ROOMS
                  value: "100"
                - name: THRUSTLINE_MAX_PLAYERS
                  value: "500"
                - name: THRUSTLINE_DRAIN_FOR
                  value: 5m
                - name: THRUSTLINE_LOG_FORMAT
                  value: json
              # Inside the cluster only, for Prometheus and for a proxy.
              ports:
                - name: http
                  containerPort: 8080
              # No limit on the CPU: a throttled server misses ticks in every room at once.
              resources:
                requests:
                  cpu: "1"
                  memory: 256Mi
                limits:
                  memory: 1Gi
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities:
                  drop: [ALL]
