import { type Environment, formatCheck, schemaParts } from '@bowline/kit';
import { sshSection } from '../config.ts';
import { doctor } from '../doctor.ts';
import { Hosts } from '../hosts/hosts.ts';

/** What `doctor` prints for this section of the config. */
export async function doctorOf(section: object, env: Environment = {}): Promise<string> {
  const config = sshSection.schema(schemaParts('/', env)).parse(section);
  const checks = await doctor({ hosts: new Hosts(config, env), config, env, caller: undefined });
  return checks.map(formatCheck).join('\n');
}
