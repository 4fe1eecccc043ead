# The console in the cluster. It starts from the Kubernetes server's objects, under a name of its own.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: bowline
labels:
  - pairs: { app.kubernetes.io/name: bowline-console }
    includeSelectors: true
resources:
  - ../../../packages/k8s/deploy/base
  - volume.yaml
  - fixes-role.yaml
configMapGenerator:
  - name: bowline-k8s
    behavior: replace
    files: [config.json]
patches:
  - path: deployment.yaml
  - path: network-policy.yaml
  - target: { name: bowline-k8s }
    patch: '[{ "op": "replace", "path": "/metadata/name", "value": "bowline-console" }]'
