apiVersion: apps/v1
kind: Deployment
metadata:
  name: server
spec:
  replicas: 2
  selector:
    matchLabels: {app: server}
  template:
    metadata:
      labels: {app: server}
    spec:
      automountServiceAccountToken: false
      # Or the Service below would set PLAYTELL_PORT to a URL.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: server
          image: playtell
          command: [playtell, serve, --host, 0.0.0.0, --workers, "0"]
          env:
            - name: PLAYTELL_ADMIN_KEY
              valueFrom:
                secretKeyRef: {name: playtell, key: admin-key}
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {name: playtell, key: redis-password}
            - {name: PLAYTELL_REDIS, value: "redis://:$(REDIS_PASSWORD)@redis:6379"}
          ports:
            - {name: grpc, containerPort: 7460}
            - {name: http, containerPort: 7461}
          # A new pod compiles its kernels before it listens.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 3
          lifecycle:
            # Lets the Service stop sending calls before the server drains.
            preStop:
              exec:
                command: [sleep, "5"]
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: playtell
spec:
  selector: {app: server}
  ports:
    - {name: grpc, port: 7460, appProtocol: kubernetes.io/h2c}
    - {name: http, port: 7461}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: server
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: server}
