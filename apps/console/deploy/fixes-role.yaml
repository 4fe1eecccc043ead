# What the console's fixes need. Nothing binds it: add a RoleBinding in each namespace where it may make changes.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: bowline-console-fixes
rules:
  - apiGroups: ['']
    resources: [configmaps, services]
    verbs: [create, update, patch, delete]
  - apiGroups: ['']
    resources: [pods]
    verbs: [delete]
  - apiGroups: [apps]
    resources: [daemonsets, deployments, deployments/scale, statefulsets, statefulsets/scale]
    verbs: [get, update, patch]
