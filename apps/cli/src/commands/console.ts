import { modelLabel, type Team } from '@bowline/agent';
import { openConsole, pageFiles, questionUrl, setSecurityHeaders, SignIn } from '@bowline/console';
import type { K8sConfig } from '@bowline/k8s/config';
import { Redactor, stateDirectory, UsageError } from '@bowline/kit';
import { logLine, serveService, transportSettings, type Gate } from '@bowline/kit/serve';
import { Access } from '@bowline/kit/team';
import manifest from '../../package.json' with { type: 'json' };
import type { App } from '../app.ts';
import { secretValues } from '../config/environment.ts';
import { readConsoleVariables } from '../serve/console-variables.ts';
import { questionRoutes } from '../serve/question-routes.ts';
import { openAppTeam, teamHosts } from '../serve/team-service.ts';
import { warn } from '../terminal/output.ts';
import type { Command } from './command.ts';
import { CONSOLE_PORT } from './run-flags.ts';

async function openConsoleTeam(app: App, access: Access): Promise<Team> {
  const { model, k8s, console: config } = (await app.config()).settings;
  (k8s as K8sConfig).history.enabled ??= true;
  return openAppTeam(app, {
    access,
    mayWait: true,
    linkTo: ({ id }) => questionUrl(access.url, id),
    // Here the model runs only to investigate an incident.
    model: model && { ...model, max_steps: config.investigation.max_steps },
  });
}

export const command: Command = {
  async run({ app, flags, print }) {
    if (app.flags.continue || app.flags.resume) throw new UsageError('console has no conversation to carry on.');
    const { env } = process;
    const transport = transportSettings({ http: CONSOLE_PORT, ...flags });
    const config = await app.config();
    const { settings } = config;
    const access = new Access(settings.team, env, settings.console.public_url);
    const onLink = (link: string): void => print(`Sign in with this link, which works once: ${link}`);
    const signIn = new SignIn({ access, team: settings.team, onLink, log: logLine });
    signIn.checkAddress(transport.http?.host ?? '');
    const { alertsToken, notify } = readConsoleVariables(settings, access);
    const page = pageFiles();
    const k8s = settings.k8s as K8sConfig;
    if (!k8s.enabled) warn('k8s.enabled is off in the config, so the console cannot diagnose an alert.');

    const team = await openConsoleTeam(app, access);
    try {
      const opened = await openConsole({
        team,
        config: settings.console,
        app: {
          model: settings.model && modelLabel(settings.model),
          deny: settings.permissions.deny,
          namespaces: k8s.scope.namespaces?.filter((name) => !/[*?]/.test(name)) ?? [],
        },
        stateFolder: stateDirectory(env),
        alertsToken,
        notify,
        redactor: new Redactor(secretValues(config, env)),
        identify: signIn.identify,
        mayStillAsk: (caller) => access.mayStillAsk(caller),
        origin: () => access.url,
        warn,
      });
      const gate: Gate = {
        ...access.gate([signIn.endpoint, questionRoutes(team, signIn.identify), ...opened.endpoints, page]),
        setHeaders: setSecurityHeaders,
        onListening(url) {
          access.onListening(url);
          print(`The console is at ${access.url}/`);
          signIn.onListening(url);
          opened.start();
        },
        onDraining() {
          team.stopAwaitingOutcomes();
          opened.endStreams();
        },
      };
      const service = { name: 'bowline', version: manifest.version, connect: teamHosts(team, transport), gate };
      await serveService(service, transport, env).finally(() => opened.close());
    } finally {
      await team.close();
    }
  },
};
