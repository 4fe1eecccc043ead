// What `bowline init` needs of this server. It reads files, and reaches no host.
export { readAliases, someFaultsOf } from './hosts/aliases.ts';
