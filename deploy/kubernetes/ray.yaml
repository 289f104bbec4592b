# Ray's usage reports and metadata probes are turned off in the image.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: pool
spec:
  rayVersion: "2.60.1"
  headGroupSpec:
    rayStartParams:
      num-cpus: "0"
      num-gpus: "0"
      object-store-memory: "104857600"
      resources: '"{\"TPU\": 0}"'
    template:
      metadata:
        labels: {app: ray}
      spec:
        automountServiceAccountToken: false
        enableServiceLinks: false
        securityContext:
          runAsNonRoot: true
          seccompProfile: {type: RuntimeDefault}
        containers:
          - name: ray
            image: playtell
            env:
              - name: RAY_AUTH_TOKEN
                valueFrom:
                  secretKeyRef: {name: playtell, key: ray-token}
              - name: REDIS_PASSWORD
                valueFrom:
                  secretKeyRef: {name: playtell, key: redis-password}
              - {name: PLAYTELL_REDIS, value: "redis://:$(REDIS_PASSWORD)@redis:6379"}
            lifecycle:
              # A new head knows no actors, so each one starts the pool. Its size is kept in Redis.
              postStart:
                exec:
                  command: [sh, -c, "until playtell pool start --ray auto; do sleep 2; done"]
            resources:
              requests: {cpu: 500m, memory: 2Gi}
              limits: {memory: 2Gi}
            securityContext:
              allowPrivilegeEscalation: false
              capabilities: {drop: [ALL]}
  workerGroupSpecs:
    - groupName: workers
      replicas: 2
      minReplicas: 1
      maxReplicas: 64
      rayStartParams:
        num-cpus: "4"
        num-gpus: "0"
        object-store-memory: "104857600"
        resources: '"{\"TPU\": 0}"'
      template:
        metadata:
          labels: {app: ray}
        spec:
          automountServiceAccountToken: false
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: ray
              image: playtell
              env:
                - name: RAY_AUTH_TOKEN
                  valueFrom:
                    secretKeyRef: {name: playtell, key: ray-token}
              resources:
                requests: {cpu: "4", memory: 4Gi}
                limits: {memory: 4Gi}
              securityContext:
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
