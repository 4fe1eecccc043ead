apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: bowline
labels:
  - pairs: { app.kubernetes.io/name: bowline-k8s }
    includeSelectors: true
resources:
  - namespace.yaml
  - rbac.yaml
  - deployment.yaml
  - service.yaml
  - network-policy.yaml
configMapGenerator:
  - name: bowline-k8s
    files: [config.json]
