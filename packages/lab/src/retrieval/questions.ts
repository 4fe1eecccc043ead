// Questions for the folders `kubernetes` and `node` of github.com/prometheus-operator/runbooks. A model wrote and
// labelled them from the pages' file names alone, before any ranking by meaning existed. Do not edit them to suit a
// result, and tune only on TUNING.

/** A question, and the pages that answer it. */
type Labelled = [question: string, ...pages: string[]];

export interface Questions {
  /** In the words of someone who does not know the alert's name. */
  plain: Labelled[];
  /** With an alert's name. */
  named: Labelled[];
  /** No page answers these. */
  unanswered: string[];
}

const OUT_OF_SPACE = ['NodeFilesystemAlmostOutOfSpace', 'NodeFilesystemSpaceFillingUp'];
const OUT_OF_INODES = ['NodeFilesystemAlmostOutOfFiles', 'NodeFilesystemFilesFillingUp'];
const QUOTA = ['KubeQuotaAlmostFull', 'KubeQuotaExceeded', 'KubeQuotaFullyUsed'];
const CLOCK = ['NodeClockNotSynchronising', 'NodeClockSkewDetected'];
const RAID = ['NodeRAIDDegraded', 'NodeRAIDDiskFailure'];
const NODE_GONE = ['KubeNodeNotReady', 'KubeNodeUnreachable', 'KubeletDown'];
const KUBELET_EXPIRY = ['KubeletClientCertificateExpiration', 'KubeletServerCertificateExpiration'];
const KUBELET_RENEWAL = ['KubeletClientCertificateRenewalErrors', 'KubeletServerCertificateRenewalErrors'];

export const TUNING: Questions = {
  plain: [
    ['Too many open files on a host', 'NodeFileDescriptorLimit'],
    ['my app keeps dying and starting again', 'KubePodCrashLooping'],
    ['the server is running out of storage', ...OUT_OF_SPACE],
    ['the time on a machine is wrong', ...CLOCK],
    ['a hard drive in the mirror broke', ...RAID],
    ['kubectl cannot connect to the cluster at all', 'KubeAPIDown'],
    ['the nightly batch task ended with an error', 'KubeJobFailed'],
    ['a team has used up its resource allowance', ...QUOTA],
    ['the database volume will be full soon', 'KubePersistentVolumeFillingUp'],
    ['a worker machine dropped out of the cluster', ...NODE_GONE],
    ['the container is slowed down by its processor limit', 'CPUThrottlingHigh'],
    ['fewer copies of the service are running than we asked for', 'KubeDeploymentReplicasMismatch'],
    ['connection tracking table is nearly full', 'NodeHighNumberConntrackEntriesUsed'],
    ['components run different releases after an upgrade', 'KubeVersionMismatch'],
    ['a node has reached its pod capacity', 'KubeletTooManyPods'],
    ['the TLS cert of the node agent runs out next week', ...KUBELET_EXPIRY],
    ['incoming packets are corrupted on an interface', 'NodeNetworkReceiveErrs'],
    ['we would not have enough RAM if one machine failed', 'KubeMemoryOvercommit'],
    ['the per-node agent update is not progressing', 'KubeDaemonSetRolloutStuck'],
    ['nothing assigns new pods to nodes', 'KubeSchedulerDown'],
    ['the metrics API extension is unavailable', 'KubeAggregatedAPIDown', 'KubeAggregatedAPIErrors'],
    ['a pod never passes its health check', 'KubePodNotReady'],
  ],
  named: [
    ['KubeHpaReplicasMismatch', 'KubeHpaReplicasMismatch'],
    ['NodeFilesystemFilesFillingUp', 'NodeFilesystemFilesFillingUp'],
    ['KubeQuotaFullyUsed is firing in staging, what should I do?', 'KubeQuotaFullyUsed'],
    ['kubeletservercertificateexpiration', 'KubeletServerCertificateExpiration'],
    ['got paged for KubeNodeUnreachable, the node is not ready', 'KubeNodeUnreachable'],
    ['KubeCPUQuotaOvercommit', 'KubeCPUQuotaOvercommit'],
  ],
  unanswered: [
    'recipe for banana bread',
    'who won the football world cup',
    'parental leave policy',
    'refund a customer’s credit card payment',
    'Kafka consumer lag is growing',
    'reset my Okta password',
    'the office printer is jammed',
    'Postgres vacuum is blocked by a long transaction',
  ],
};

export const HELD_OUT: Questions = {
  plain: [
    ['autoscaler is stuck at its maximum', 'KubeHpaMaxedOut'],
    ['no inodes left on a disk', ...OUT_OF_INODES],
    ['NTP is not working', ...CLOCK],
    ['a node keeps going between healthy and unhealthy', 'KubeNodeReadinessFlapping'],
    ['a batch task has been running for far too long', 'KubeJobCompletion'],
    ['storage could not be provisioned for a claim', 'KubePersistentVolumeErrors'],
    ['the control plane is failing its availability objective', 'KubeAPIErrorBudgetBurn'],
    ['the container is stuck before it even starts', 'KubeContainerWaiting', 'KubePodNotReady'],
    ['errors when sending packets from a host', 'NodeNetworkTransmitErrs'],
    ['workloads ask for more cores than the cluster has', 'KubeCPUOvercommit', 'KubeCPUQuotaOvercommit'],
    ['the node agent cannot rotate its credentials', ...KUBELET_RENEWAL],
    ['pods take minutes to launch on one machine', 'KubeletPodStartUpLatencyHigh'],
    ['daemon pods are running where they should not', 'KubeDaemonSetMisScheduled'],
    ['the component that programs service routing rules is gone', 'KubeProxyDown'],
    ['the API server is shedding load and rejecting calls', 'KubeAPITerminatedRequests'],
    ['the autoscaler wants more pods than it gets', 'KubeHpaReplicasMismatch'],
    ['the new version of our stateful database was never rolled out', 'KubeStatefulSetUpdateNotRolledOut'],
    ['a user’s cert for the API is about to lapse', 'KubeClientCertificateExpiration'],
    ['the root partition is 95% used', ...OUT_OF_SPACE],
    ['a disk array lost redundancy', ...RAID],
    ['cannot create more pods because the namespace hit its cap', ...QUOTA],
    ['custom metrics from a .prom file are not being read', 'NodeTextFileCollectorScrapeError'],
  ],
  named: [
    ['KubeStatefulSetGenerationMismatch', 'KubeStatefulSetGenerationMismatch'],
    ['NodeFilesystemAlmostOutOfSpace', 'NodeFilesystemAlmostOutOfSpace'],
    ['what does KubeDaemonSetNotScheduled mean for my pods?', 'KubeDaemonSetNotScheduled'],
    ['kubeletclientcertificaterenewalerrors', 'KubeletClientCertificateRenewalErrors'],
    ['NodeRAIDDegraded fired after a disk failure', 'NodeRAIDDegraded'],
    ['KubeMemoryQuotaOvercommit', 'KubeMemoryQuotaOvercommit'],
  ],
  unanswered: [
    'best time of year to visit Portugal',
    'teach a puppy to sit',
    'submit travel expenses',
    'marketing emails land in the spam folder',
    'Redis replica cannot sync with its master',
    'the iOS build was rejected by the App Store',
    'center a div with CSS',
    'Terraform state is locked',
  ],
};
