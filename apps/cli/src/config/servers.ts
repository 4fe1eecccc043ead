import { k8sSection } from '@bowline/k8s/config';
import type { ConfigSection } from '@bowline/kit';
import { ragSection } from '@bowline/rag/config';
import { searchSection } from '@bowline/search/config';
import { sshSection } from '@bowline/ssh/config';
import { workspaceSection } from '@bowline/workspace/config';

/** The bundled servers. A section with the key NAME is served by the package `@bowline/NAME`. */
export const SERVERS: readonly ConfigSection[] = [k8sSection, sshSection, ragSection, searchSection, workspaceSection];
