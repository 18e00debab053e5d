apiVersion: apps/v1
kind: Deployment
metadata:
  name: app
spec:
  replicas: 2
  selector:
    matchLabels:
      app: app
  strategy:
    rollingUpdate:
      maxUnavailable: 0
  template:
    metadata:
      labels:
        app: app
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9464"
        prometheus.io/path: /metrics
    spec:
      # Longer than the preStop sleep and --drain together.
      terminationGracePeriodSeconds: 35
      automountServiceAccountToken: false
      containers:
        - name: app
          image: app:1 # Built from the Dockerfile.
          # The kubelet probes the pod's own address, so the metrics cannot stay on loopback.
          command: ["gyre", "--loops=auto", "--shed", "--watchdog", "--drain=25", "--metrics=0.0.0.0:9464", "server.js"]
          env:
            - name: PORT
              value: "8000"
          ports:
            - name: http
              containerPort: 8000
            - name: metrics
              containerPort: 9464
          readinessProbe:
            httpGet:
              path: /readyz
              port: metrics
            periodSeconds: 2
          livenessProbe:
            httpGet:
              path: /healthz
              port: metrics
          lifecycle:
            # Connections keep coming until every proxy has heard that the pod is going.
            preStop:
              sleep:
                seconds: 5
          resources:
            # --loops=auto follows the CPU limit, and the loops share the memory limit.
            limits:
              cpu: "2"
              memory: 1Gi
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
            seccompProfile:
              type: RuntimeDefault
          volumeMounts:
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: tmp
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: app
spec:
  selector:
    app: app
  ports:
    - port: 80
      targetPort: http
---
# The metrics have no authentication, and show paths and stacks. The kubelet is let in regardless.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: app
spec:
  podSelector:
    matchLabels:
      app: app
  ingress:
    - ports:
        - port: http
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: monitoring
      ports:
        - port: metrics
