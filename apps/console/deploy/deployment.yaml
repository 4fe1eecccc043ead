apiVersion: apps/v1
kind: Deployment
metadata:
  name: bowline-k8s
spec:
  # One process owns the volume.
  replicas: 1
  strategy: { $patch: replace, type: Recreate }
  template:
    spec:
      # For the pause before it stops, 25 seconds of draining, and 20 for approved changes to end.
      terminationGracePeriodSeconds: 55
      securityContext: { fsGroup: 1000, fsGroupChangePolicy: OnRootMismatch }
      containers:
        - name: server
          # Build it from apps/console/Containerfile, and name it with `images` in your own overlay.
          image: localhost/bowline-console:0.1.0
          args:
            - console
            - --config=/etc/bowline/config.json
            - --http=0.0.0.0:8080
            # The names by which Alertmanager reaches it. The host of console.public_url is allowed too.
            - --allowed-host=bowline-console.bowline.svc
            - --allowed-host=bowline-console.bowline.svc.cluster.local
          env:
            - { name: BOWLINE_HTTP_TOKEN, $patch: delete }
            - { name: XDG_STATE_HOME, value: /state }
          envFrom:
            - secretRef: { name: bowline-console-tokens }
          resources:
            requests: { memory: 384Mi }
            limits: { memory: 1Gi }
          volumeMounts:
            - { name: state, mountPath: /state }
      volumes:
        - name: state
          persistentVolumeClaim: { claimName: bowline-console }
