// Its own types are declared under the name that it had before.
declare module '@mixmark-io/domino' {
  const domino: { createDocument(html: string, force: boolean): Document };
  export default domino;
}

declare module 'html-encoding-sniffer' {
  export default function sniff(
    bytes: Uint8Array,
    options: { transportLayerEncodingLabel: string | undefined; defaultEncoding: string },
  ): string;
}
