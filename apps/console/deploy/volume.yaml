# The record, the incidents, the questions, what undo needs, and the cluster's history.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: bowline-console
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: { storage: 5Gi }
