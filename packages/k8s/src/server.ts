import { defineServer, type Backend } from '@bowline/kit/serve';
import manifest from '../package.json' with { type: 'json' };
import { Clusters } from './cluster/reachable-clusters.ts';
import { checkPlace, listPlaces, requireChoiceOfPlace } from './cluster/choose-place.ts';
import { Contexts } from './cluster/contexts.ts';
import { History } from './cluster/history/history.ts';
import { k8sSection } from './config.ts';
import { instructionsFor } from './tools/instructions.ts';
import { SeenSecrets } from './cluster/seen-secrets.ts';
import { openWriteState } from './change/plan/write-state.ts';
import type { K8sContext } from './tools/define.ts';
import { toolsetFor } from './tools/toolsets.ts';

export const server = defineServer({
  name: 'bowline-k8s',
  version: manifest.version,
  summary: manifest.description,
  section: k8sSection,
  flags: {
    kubeconfig: { value: 'FILE', help: 'Default: $KUBECONFIG, else ~/.kube/config.' },
    context: { value: 'NAME', help: "For calls that name none. Default: the kubeconfig's current one." },
    namespace: { value: 'NAME', help: "For calls that name none. Default: the context's." },
    'allow-writes': { help: 'Offer the tools that change things. Each call needs a yes.' },
    toolset: { value: 'NAME', help: 'compact (default), granular or health.' },
    from: { value: 'PATH', help: 'Diagnose a dump from kubectl, and reach no cluster.' },
    'in-cluster': { help: "Use the pod's service account." },
  },
  open(config, { env, redactor }): Backend<K8sContext> {
    const closing = new AbortController();
    const contexts = new Contexts(config, { env, redactor, closing: closing.signal, seenSecrets: new SeenSecrets() });
    const writeState = openWriteState(env);
    const history = new History(new Clusters(contexts), env);
    history.start();
    return {
      ...toolsetFor(config),
      instructions: () => instructionsFor(new Clusters(contexts)),
      connect: (impersonate, caller) => ({
        clusters: new Clusters(contexts, impersonate),
        writeState: { ...writeState, changes: writeState.changes.of(caller) },
        history,
      }),
      places: {
        at(context, place) {
          requireChoiceOfPlace(config);
          return { ...context, clusters: context.clusters.at(place) };
        },
        list: ({ clusters }, level, signal) => listPlaces(clusters, level, signal),
        check: ({ clusters }, wanted, signal) => checkPlace(clusters, wanted, signal),
      },
      disconnect: ({ clusters }) => clusters.logins.links.close(),
      async doctor({ clusters }, signal) {
        const { checkDump, doctor } = await import('./doctor.ts');
        return config.from === undefined ? doctor(clusters, history, signal) : checkDump(config.from, signal);
      },
      async close() {
        await history.close();
        closing.abort();
        contexts.links.close();
      },
    };
  },
});
