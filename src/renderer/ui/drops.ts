export function holdsFiles({ dataTransfer }: DragEvent): boolean {
  return dataTransfer?.types.includes('Files') ?? false
}

function refuse(event: DragEvent): void {
  const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement
  if (event.defaultPrevented || (isTyping && !holdsFiles(event))) return
  event.preventDefault()
  if (event.dataTransfer) event.dataTransfer.dropEffect = 'none'
}

/** A browser opens a file or a link that nothing on the page takes, and what was typed would be gone. */
export function refuseStrayDrops(): void {
  window.addEventListener('dragover', refuse)
  window.addEventListener('drop', refuse)
}
