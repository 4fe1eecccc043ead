import { chmodSync, existsSync, lstatSync, mkdirSync, mkdtempSync, readFileSync, statSync } from 'node:fs';
import { symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseConfig } from '@bowline/kit';
import { startForwardProxy } from '@bowline/lab/services/forward-proxy';
import { startStandIn } from '@bowline/lab/services/stand-in';
import { afterAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { firstConfig } from './config-text.ts';
import { Dialogue } from './dialogue.ts';
import { ollamaUrl } from './local-servers.ts';
import { setUp } from './set-up.ts';

const [local, cluster] = await Promise.all([startStandIn(), startStandIn()]);
afterAll(() => Promise.all([local.stop(), cluster.stop()]));

const PLACES = {
  modelServers: { Ollama: `${local.url}/ollama/v1`, vLLM: `${local.url}/vllm/v1` },
  prometheus: `${local.url}/prometheus`,
  alertmanager: `${local.url}/alertmanager`,
  timeoutMs: 60_000,
};
const VECTOR = { status: 'success', data: { resultType: 'vector', result: [] } };
const MONITORING = { '/prometheus/api/v1/query': VECTOR, '/alertmanager/api/v2/status': { versionInfo: {} } };
const PROMETHEUS_SERVICE = {
  metadata: { name: 'prometheus', namespace: 'monitoring', uid: '1', labels: { 'operated-prometheus': 'true' } },
  spec: { ports: [{ name: 'web', port: 9090 }] },
};

/** Any other path has a web page, as some other program on that port would. */
const serveLocally = (bodies) => local.answer(({ url }) => ({ body: bodies[url.pathname] ?? '<html>' }));

function serveCluster(services) {
  cluster.answer(({ url: { pathname } }) => {
    if (pathname.includes('/proxy/')) return { body: VECTOR };
    return {
      body: { kind: 'List', apiVersion: 'v1', metadata: {}, items: pathname.endsWith('/services') ? services : [] },
    };
  });
}

/** Each context has a path of its own on the stand-in, so that a request tells whose it is. */
function kubeconfigOf(names, current = names[0]) {
  return JSON.stringify({
    'current-context': current,
    clusters: names.map((_, at) => ({ name: `c${at}`, cluster: { server: `${cluster.url}/c${at}` } })),
    contexts: names.map((name, at) => ({ name, context: { cluster: `c${at}` } })),
  });
}

let home, path;
beforeEach(() => {
  home = mkdtempSync(join(homedir(), 'init-'));
  path = join(home, 'config.json');
  serveLocally({});
  serveCluster([]);
});

function write(name, text) {
  mkdirSync(dirname(join(home, name)), { recursive: true });
  writeFileSync(join(home, name), text);
}

/** Each answer is for the first question that holds its text, and may be a function. All others get Enter. */
async function init(answers = [], { env = {}, places = {}, stop = new AbortController() } = {}) {
  const shown = [];
  const left = [...answers];
  async function answer(question, byDefault) {
    shown.push(question);
    const at = left.findIndex(([text]) => question.includes(text));
    const given = at < 0 ? byDefault : left.splice(at, 1)[0][1];
    return typeof given === 'function' ? given() : given;
  }
  const person = {
    confirm: (question, _, byDefault) => answer(question, byDefault),
    ask: (prompt) => answer(prompt, ''),
    pick: (title, choices) => answer(title, choices[0].value),
  };
  const dialogue = new Dialogue(person, stop.signal, (text) => shown.push(text));
  const step = { dialogue, env: { HOME: home, ...env }, places: { ...PLACES, ...places } };
  shown.push(await setUp(step, path, 'bowline'));
  expect(left, shown.join('\n')).toEqual([]);
  const text = readFileSync(path, 'utf8');
  return { shown: shown.join('\n'), text, config: parseConfig(text, path).data };
}

it('says how to add each thing that is not found, and writes the template', async () => {
  const { shown, text } = await init();
  for (const thing of ['model', 'context', 'Prometheus', 'alias'])
    expect(shown).toMatch(new RegExp(`^No ${thing} was found.*"bowline init" again`, 'm'));
  expect(text).toBe(firstConfig({}));
  expect(statSync(path).mode & 0o777).toBe(0o600);
});

it('switches on nothing, and reaches no cluster, when every answer is no', async () => {
  write('.kube/config', kubeconfigOf(['staging']));
  write('.ssh/config', 'Host web1');
  serveLocally({ ...MONITORING, '/vllm/v1/models': { data: [{ id: 'qwen3' }] } });
  const noes = Array.from({ length: 7 }, () => ['?', false]);
  const { shown, text } = await init(noes, { env: { OPENAI_API_KEY: 'the-users-key' } });
  expect(text).toBe(firstConfig({ workspace: { enabled: false } }));
  expect(cluster.requests).toEqual([]);
  expect(shown).toContain('a chat uses openai/gpt-5.5 while its key is set');
  expect(JSON.stringify([shown, local.requests])).not.toContain('the-users-key');
});

it('takes Enter for reads of the current context, and for no write and no host', async () => {
  write('.kube/config', kubeconfigOf(['prod', 'staging'], 'staging'));
  write('.ssh/config', 'Host web1');
  serveLocally(MONITORING);
  const { config } = await init();
  const prometheus = { url: PLACES.prometheus };
  const scope = { contexts: ['staging'] };
  expect(config.k8s).toEqual({ enabled: true, context: 'staging', scope, allow_writes: false, prometheus });
  const alertmanager = { url: PLACES.alertmanager };
  expect(config.monitoring).toEqual({ enabled: true, allow_writes: false, prometheus, alertmanager });
  expect(config.ssh.enabled).toBe(false);
  expect(new Set(cluster.requests.map(({ url }) => url.pathname.split('/')[1]))).toEqual(new Set(['c1']));
});

it('writes nothing after Ctrl-C at the last question', async () => {
  const stop = new AbortController();
  await expect(init([['Let the model', () => stop.abort()]], { stop })).rejects.toThrow('aborted');
  expect(existsSync(path)).toBe(false);
});

describe('a model', () => {
  it('is chosen by the name of its key', async () => {
    const env = { ANTHROPIC_API_KEY: 'one-key', GOOGLE_API_KEY: 'another-key' };
    const { config, shown, text } = await init([['ANTHROPIC_API_KEY', false]], { env });
    expect(config.model).toEqual({ provider: 'google', api_key_env: 'GOOGLE_API_KEY' });
    expect(shown + text).not.toMatch(/one-key|another-key/);
  });

  it('on Azure or Bedrock is asked for by name', async () => {
    const answers = [
      ['deployment', 'mine'],
      ['URL', 'my-resource'],
      ['URL', 'https://r.example.com'],
    ];
    const azure = await init(answers, { env: { AZURE_API_KEY: 'key' } });
    expect(azure.config.model).toEqual({ provider: 'azure', name: 'mine', base_url: 'https://r.example.com' });
    path = join(home, 'other.json');
    const bedrock = await init([['The ID', 'one']], {
      env: { AWS_BEARER_TOKEN_BEDROCK: 'key', AWS_REGION: 'eu-west-1' },
    });
    expect(bedrock.config.model).toEqual({ provider: 'bedrock', name: 'one', region: 'eu-west-1' });
  });

  it('is picked from the server that OLLAMA_HOST names, with embeddings last', async () => {
    const name = 'q"\n},\x1b[2J';
    serveLocally({ '/v1/models': { data: [{ id: 'nomic-embed-text' }, { id: name }] } });
    const { config } = await init([], { env: { OLLAMA_HOST: new URL(local.url).host } });
    expect(config.model).toEqual({ provider: 'openai-compatible', name, base_url: `${local.url}/v1` });
  });

  it('on another machine is not asked for before the yes', async () => {
    const proxy = await startForwardProxy();
    onTestFinished(proxy.stop);
    serveLocally({ '/v1/models': { data: [{ id: 'qwen3' }] } });
    const host = `gpu.lab.test:${new URL(local.url).port}`;
    const yesIfUnasked = () => proxy.targets.length === 0;
    const { config } = await init([[host, yesIfUnasked]], { env: { OLLAMA_HOST: host, HTTP_PROXY: proxy.url } });
    expect(config.model).toEqual({ provider: 'openai-compatible', name: 'qwen3', base_url: `http://${host}/v1` });
    expect(proxy.targets).toEqual([host]);
  });

  it.each([
    ['0.0.0.0', 'http://127.0.0.1:11434/v1'],
    [':5000', 'http://127.0.0.1:5000/v1'],
    ['::1', 'http://[::1]:11434/v1'],
    ['[::]:5000', 'http://127.0.0.1:5000/v1'],
    [' "gpu:80/ollama/" ', 'http://gpu/ollama/v1'],
    ['https://gpu.example.com', 'https://gpu.example.com/v1'],
    ['http://localhost:11434/v1', 'http://localhost:11434/v1'],
    ['https://me:secret@gpu', undefined],
    ['gpu:port', undefined],
  ])('is looked for, with OLLAMA_HOST=%s, at %s', (value, url) => {
    expect(ollamaUrl(value)).toBe(url);
  });
});

describe('contexts', () => {
  it('keep their names as text, and one with a wildcard widens no list', async () => {
    const odd = 'a"], "allow_writes": true, // \x1b[2J';
    write('.kube/config', kubeconfigOf(['prod*', 'prod-eu', odd]));
    const { config, shown } = await init([
      ['Read the context a"', true],
      ['Allow writes', true],
    ]);
    expect(config.k8s).toEqual({ enabled: true, context: odd, scope: { contexts: [odd] }, allow_writes: [odd] });
    expect(shown).toContain('The context "prod*" is left out');
  });

  it('are chosen in one line if there are many, and written by name', async () => {
    write('.kube/config', kubeconfigOf(['one', 'eu-1', 'eu-2', 'my lab', 'us-1', 'us-2']));
    const { config, shown } = await init([
      ['Which contexts', 'eu-* ue-1'],
      ['Which contexts', 'eu-*, my lab'],
      ['writes in my lab', true],
      ['calls that name none', 'eu-2'],
    ]);
    expect(shown).toContain('Nothing is named ue-1.');
    const scope = { contexts: ['eu-1', 'eu-2', 'my lab'] };
    expect(config.k8s).toEqual({ enabled: true, context: 'eu-2', scope, allow_writes: ['my lab'] });
  });

  it('in a broken kubeconfig cost only their own step', async () => {
    write('.kube/config', 'contexts: [');
    write('.ssh/config', 'Host web1');
    const { config, shown } = await init([['web1', true]]);
    expect(shown).toMatch(/kubeconfig.*Mend that/);
    expect([config.k8s.enabled, config.ssh.enabled]).toEqual([false, true]);
  });

  it.each([
    [true, undefined],
    [false, false],
  ])('have their Prometheus asked about: %s', async (answer, prometheus) => {
    write('.kube/config', kubeconfigOf(['staging']));
    serveCluster([PROMETHEUS_SERVICE]);
    const { config } = await init([['Prometheus at monitoring/prometheus:web, in staging?', answer]]);
    expect(config.k8s.prometheus).toBe(prometheus);
  });

  it('that are silent are given up on, and not said to have no Prometheus', async () => {
    write('.kube/config', kubeconfigOf(['staging']));
    cluster.answer({ body: '{', breaksOff: 'stalls' });
    const { config, shown } = await init([], { places: { timeoutMs: 50 } });
    expect(shown).toContain('Whether staging has a Prometheus is not known: no answer came within 0.05 s.');
    expect(config.k8s.enabled).toBe(true);
  });
});

it('offers the aliases of included files, and no wildcard', async () => {
  write('.ssh/config', 'Include conf.d/*\nHost web1 web2 web3 web4 *.internal !web9\nHost *');
  write('.ssh/conf.d/db', 'Host db1 db2');
  const { config, shown } = await init([
    ['Which hosts', 'web* db1'],
    ['these 5 hosts', true],
  ]);
  expect(shown).toContain('\ndb1, db2, web1, web2, web3, web4\n');
  expect(config.ssh).toEqual({
    enabled: true,
    from_ssh_config: ['web*', 'db1'],
    allow_reads: ['db1', 'web1', 'web2', 'web3', 'web4'],
    hosts: [],
  });
});

describe('a config that is there', () => {
  const MINE = `// Mine.
{
  "k8s": { "allow_writes": true }, // Off for now.
  "ssh": { /* Later. */ "enabled": false },
}`;
  const ADD_WEB1 = [
    ['what it lacks', true],
    ['web1', true],
  ];

  beforeEach(() => {
    write('.kube/config', kubeconfigOf(['staging']));
    write('.ssh/config', 'Host web1');
  });

  it('is left as it is after Enter, with nothing looked for', async () => {
    write('config.json', MINE);
    expect((await init()).text).toBe(MINE);
    expect(local.requests).toEqual([]);
  });

  it('gains what it lacks, and keeps its keys, comments, link and permissions', async () => {
    write('dotfiles/bowline.json', MINE);
    chmodSync(join(home, 'dotfiles/bowline.json'), 0o640);
    symlinkSync('dotfiles/bowline.json', path);
    const { config, text, shown } = await init(ADD_WEB1);
    expect(shown).toContain('(model, monitoring, ssh)');
    const ssh = { enabled: true, from_ssh_config: ['web1'], allow_reads: false };
    expect(config).toEqual({ k8s: { allow_writes: true }, ssh });
    expect(text).toMatch(/Mine\..*\}, \/\/ Off for now\..*Later\./s);
    expect([lstatSync(path).isSymbolicLink(), statSync(path).mode & 0o777]).toEqual([true, 0o640]);
  });

  it.each([
    ['empty', ''],
    ['a comment', '// Only a comment.'],
    ['the template', firstConfig({})],
  ])('can be added to if it is %s', async (_, before) => {
    write('config.json', before);
    const { config, text } = await init(ADD_WEB1);
    expect([config.k8s.enabled, config.ssh.enabled]).toEqual([true, true]);
    for (const comment of before.match(/^ *\/\/.*/gm) ?? []) expect(text).toContain(comment.trim());
  });

  it.each([MINE, undefined])('is not replaced if it was saved while the questions ran', async (before) => {
    if (before) write('config.json', before);
    const save = () => write('config.json', '// Newer.') ?? true;
    await expect(init([...ADD_WEB1.slice(0, before ? 1 : 0), ['web1', save]])).rejects.toThrow('is left as it is');
    expect(readFileSync(path, 'utf8')).toBe('// Newer.');
  });

  it('is named with its fault before any question', async () => {
    write('config.json', '{ "k8z": {} }');
    await expect(init()).rejects.toThrow('unknown key "k8z"');
  });
});
