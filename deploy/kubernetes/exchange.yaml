# The exchange: an empty NFS export with mode 777. Put in your own server and path.
# Apply this before the chart, and wait for the job.
apiVersion: v1
kind: PersistentVolume
metadata:
  name: statkit-exchange
spec:
  capacity: {storage: 20Gi}
  accessModes: [ReadWriteMany]
  nfs: {server: nfs.example.edu, path: /export/statkit}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: statkit-exchange
spec:
  volumeName: statkit-exchange
  storageClassName: ""
  accessModes: [ReadWriteMany]
  resources: {requests: {storage: 20Gi}}
---
# nbgrader wants the teacher, user 1001, to own these. Students cannot list the feedback.
apiVersion: batch/v1
kind: Job
metadata:
  name: statkit-exchange
spec:
  template:
    spec:
      restartPolicy: OnFailure
      securityContext: {runAsUser: 1001}
      containers:
        - name: folders
          image: busybox:1.37
          workingDir: /exchange
          command: [sh, -ec]
          args:
            - |
              mkdir -p regression/outbound regression/inbound regression/feedback
              chmod 777 regression/inbound
              chmod 711 regression/feedback
          volumeMounts: [{name: exchange, mountPath: /exchange}]
      volumes: [{name: exchange, persistentVolumeClaim: {claimName: statkit-exchange}}]
