import { RefusedError } from '@bowline/kit';
import { expect, test } from 'vitest';
import { refuseCredentialPlace } from './credential-places.ts';

const paths = (text: string) => text.trim().split(/\s+/);

test.each(
  paths(String.raw`
  /root/.ssh /home/ops/.ssh/id_ed25519 /var/lib/jenkins/.aws/credentials /Users/ops/.SSH/id_rsa /home/ops/.ssh.old/id_rsa
  /home/ops/.config/gcloud/credentials.db /srv/../home/ops//.kube/./config /C:/Users\ops\.ssh\id_rsa
  /etc/shadow /etc/shadow- /var/backups/gshadow.bak /var/lib/docker/overlay2/1f/merged/etc/shadow
  /etc/ssh/ssh_host_ed25519_key /etc/ssl/private/site.pem /etc/pki/tls/private/site.key
  /etc/letsencrypt/archive/shop/privkey3.pem /etc/kubernetes/admin.conf /etc/kubernetes/pki/etcd/ca.key
  /etc/rancher/k3s/k3s.yaml /var/lib/rancher/k3s/server/node-token /var/lib/kubelet/pki/kubelet-client-current.pem
  /run/secrets/kubernetes.io/serviceaccount/token /var/lib/kubelet/pods/1/volumes/kubernetes.io~projected/api/token
  /etc/ldap.secret /etc/pam_ldap.secret /etc/ppp/chap-secrets /etc/passwd-s3fs /var/lib/rabbitmq/.erlang.cookie
  /var/lib/jenkins/secrets/master.key
  /proc/1/environ /proc/self/mem /proc/7/task/8/environ /host/proc/1/environ /proc/kcore
  /proc/1/root/etc/hosts /proc/1/cwd/id_rsa /proc/1/fd/3 /dev/fd/3`),
)('refuses %s', (path) => {
  expect(() => refuseCredentialPlace(path)).toThrow(RefusedError);
});

test.each(
  paths(`
  / /home/ops /home/ops/.bashrc /home/ops/.config/systemd/user/app.service /srv/app/.dockerignore /srv/app/.env
  /etc/passwd /etc/shadowsocks/README /etc/ssh /etc/ssh/sshd_config /etc/ssh/ssh_host_ed25519_key.pub
  /etc/ssl/certs/ca.pem /etc/kubernetes/manifests/etcd.yaml /etc/kubernetes/pki/ca.crt /var/lib/kubelet/config.yaml
  /proc/meminfo /proc/1/status /proc/1/fd /proc/1/fdinfo/3 /var/log/auth.log.2.gz`),
)('lets %s through', (path) => {
  expect(() => refuseCredentialPlace(path)).not.toThrow();
});
