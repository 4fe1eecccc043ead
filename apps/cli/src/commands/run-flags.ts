// The flags that several commands share, since they set up the run. `App` reads them.
import { MODES } from '@bowline/agent';
import { CONFIG_FLAG, type FlagTable } from '@bowline/kit';

/** Every command takes these. */
export const GENERAL_FLAGS = {
  config: CONFIG_FLAG,
  mode: { value: 'MODE', choices: MODES, help: `In place of permissions.mode: ${MODES.join(', ')}.` },
  'no-guard': { help: 'Switch the guard’s kubectl rules off for this run. It is recorded.' },
  continue: { short: 'c', help: 'Carry on this folder’s latest conversation.' },
  resume: { value: 'ID', help: 'Carry on this conversation. "bowline log" lists them.' },
  help: { short: 'h', help: 'Show the help.' },
  version: { short: 'v', help: 'Show the version.' },
} satisfies FlagTable;

/** For the commands that have a model. */
export const MODEL_FLAGS = {
  model: { value: 'NAME', help: 'Use this model in this run: PROVIDER/NAME, or a NAME of your usual provider.' },
} satisfies FlagTable;

/** They switch Kubernetes on for one run, whatever the config says. */
export const CLUSTER_FLAGS = {
  k8s: { help: 'Read Kubernetes in this run, through your kubeconfig.' },
  context: { value: 'NAME', help: 'Read Kubernetes in this run, in this context.' },
  namespace: { value: 'NAME', short: 'n', help: 'For calls that name none. Default: the context’s.' },
  'allow-writes': { help: 'Offer changes to the cluster in this run. Each needs your yes.' },
} satisfies FlagTable;

/** Where the console listens without `--http`. */
export const CONSOLE_PORT = '7420';
