apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: bowline
resources:
  - ../../base
configMapGenerator:
  - name: bowline-k8s
    behavior: replace
    files: [config.json]
patches:
  - path: role.yaml
