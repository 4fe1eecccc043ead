apiVersion: v1
kind: Service
metadata:
  name: bowline-k8s
spec:
  ports:
    - { name: http, port: 80, targetPort: http }
