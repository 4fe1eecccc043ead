// Where programs keep credentials. The workspace hides these on this machine, and the SSH tools refuse them on others.
const list = (names: string): string[] => names.trim().split(/\s+/);

/** Files and folders under a home folder. */
export const CREDENTIALS_IN_HOME = /* @__PURE__ */ list(`
  .kube .ssh .aws .azure .oci .aliyun .bluemix .gsutil .boto .s3cfg .docker .minikube .talos .tsh .argocd .gnupg
  .password-store .vault-token .terraform.d/credentials.tfrc.json .terraformrc .pulumi/credentials.json
  .netrc .git-credentials .npmrc .pypirc .pgpass .my.cnf .cargo/credentials.toml .gem/credentials .m2/settings.xml
  .claude .claude.json .codex .cursor/mcp.json .bash_history .zsh_history .Xauthority .mozilla
  .local/share/keyrings .local/state/bowline Library/Keychains Library/Preferences/helm`);

/** Files and folders under `~/.config`. */
export const CREDENTIALS_IN_CONFIG = /* @__PURE__ */ list(
  'bowline gcloud doctl hcloud k3d argocd helm gh glab-cli op sops rclone git/credentials google-chrome chromium',
);

/** The system's places that hold nothing but credentials. */
export const CREDENTIALS_ON_SYSTEM = /* @__PURE__ */ list(
  '/etc/ssl/private /etc/shadow /run/secrets /var/run/secrets /run/credentials',
);
