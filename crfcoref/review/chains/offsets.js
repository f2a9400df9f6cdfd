// From a place in the page to offsets in the text, which count code points.

export const spanOf = (key) => key.split("-").map(Number);

// Returns the offsets of what the user has dragged over or clicked in a passage that begins at `start`.
export function selectedSpan(passage, start) {
  const selection = getSelection();
  if (!selection.rangeCount) return null;
  const { startContainer, startOffset, endContainer, endOffset } = selection.getRangeAt(0);
  if (!passage.contains(startContainer) || !passage.contains(endContainer)) return null;
  const offset = (node, at) => {
    const before = new Range();
    before.setStart(passage, 0);
    before.setEnd(node, at);
    return start + [...before.toString()].length;
  };
  return [offset(startContainer, startOffset), offset(endContainer, endOffset)];
}
