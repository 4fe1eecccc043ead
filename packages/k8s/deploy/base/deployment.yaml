apiVersion: apps/v1
kind: Deployment
metadata:
  name: bowline-k8s
spec:
  replicas: 2
  strategy:
    rollingUpdate: { maxUnavailable: 0 }
  template:
    spec:
      serviceAccountName: bowline-k8s
      enableServiceLinks: false
      # For the pause below, and then the server's 25 seconds of draining.
      terminationGracePeriodSeconds: 35
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: bowline-k8s }
      containers:
        - name: server
          # Build it from packages/k8s/Containerfile, and name it with `images` in your own overlay.
          image: localhost/bowline-k8s:0.1.0
          args: [--config, /etc/bowline/config.json, --http, '0.0.0.0:8080', --stateless]
          env:
            # Leaves room under the memory limit for what is not heap.
            - { name: NODE_OPTIONS, value: --max-old-space-size=320 }
            - name: BOWLINE_HTTP_TOKEN
              valueFrom:
                secretKeyRef: { name: bowline-k8s-token, key: token }
          ports:
            - { name: http, containerPort: 8080 }
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 20
            timeoutSeconds: 10
          lifecycle:
            # Requests keep coming until every node has heard that this pod is going.
            preStop:
              exec: { command: [sleep, '5'] }
          resources:
            requests: { cpu: 100m, memory: 192Mi }
            limits: { cpu: '1', memory: 512Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: config, mountPath: /etc/bowline, readOnly: true }
      volumes:
        - name: config
          configMap: { name: bowline-k8s }
