apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: bowline-k8s
spec:
  # DNS; the API server, the identity provider, a model and notifications; Prometheus and Alertmanager.
  egress:
    - ports:
        - { port: 53, protocol: UDP }
        - { port: 53, protocol: TCP }
        - port: 443
        - port: 6443
        - port: 9090
        - port: 9093
