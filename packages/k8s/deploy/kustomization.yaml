# The objects lie in base/, since kustomize lets no overlay build on a folder above itself.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - base
