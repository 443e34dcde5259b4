import { withHiddenShown } from '../../../schemas/hidden-characters.ts'
import { Refusal } from '../domain/refusal.ts'
import type { SecretInput } from './secret-input.ts'
import { printable } from './terminal.ts'

export async function confirm(input: SecretInput, consequence: string): Promise<void> {
  if (!input.isTerminal) throw new Refusal('invalid_input', `${consequence} To go ahead, add --yes.`)
  process.stderr.write(`${printable(consequence)}\n`)
  const answer = await input.readAloud('Go ahead? [y/N] ')
  if (!/^y(es)?$/i.test(answer.trim())) throw new Refusal('invalid_input', 'Nothing was changed.')
}

/** Makes a call that may need consent. What is agreed to is always shown, with `--yes` too. */
export async function withConsent<Value>(
  input: SecretInput,
  yes: boolean | undefined,
  call: (consent: { agreedTo?: string }) => Promise<Value>,
): Promise<Value> {
  try {
    return await call({})
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== 'needs_consent') throw error
    const text = withHiddenShown(error.message)
    if (yes) process.stderr.write(`${printable(text)}\n`)
    else if (input.isTerminal) await confirm(input, text)
    else throw new Refusal('needs_consent', `${text}\n\nTo agree, add --yes.`)
    return call({ agreedTo: error.message })
  }
}
