apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: bowline-k8s
rules:
  - apiGroups: ['']
    resources: [configmaps, namespaces, nodes, persistentvolumeclaims, pods, services]
    verbs: [list]
  - apiGroups: [apps]
    resources: [daemonsets, deployments, replicasets, statefulsets]
    verbs: [list]
  - apiGroups: [batch]
    resources: [cronjobs, jobs]
    verbs: [list]
