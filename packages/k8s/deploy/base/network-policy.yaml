apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: bowline-k8s
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: bowline-k8s }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: { bowline-client: 'true' }
      ports:
        - port: http
  # The API server, by address and so with no DNS. Its address differs from cluster to cluster: add an ipBlock for yours.
  egress:
    - ports:
        - port: 443
        - port: 6443
