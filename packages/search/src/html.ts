export async function parseHtml(html: string): Promise<Document> {
  // Loaded at first need, to keep the server's start quick.
  const { default: domino } = await import('@mixmark-io/domino');
  return domino.createDocument(html, true);
}

export const selectAll = (root: ParentNode, selector: string): Element[] => Array.from(root.querySelectorAll(selector));
