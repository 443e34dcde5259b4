import { describeModel } from '../../../schemas/models.ts'
import type { ModelSettings } from '../../../schemas/types.generated.ts'
import type { RunningApp } from '../api/local/client.ts'
import { ENVIRONMENT_MODEL } from '../api/local/wire.ts'
import { asking } from '../api/results.ts'
import { modelFromEnvironment } from '../domain/model-environment.ts'
import { Refusal } from '../domain/refusal.ts'
import { printable } from './terminal.ts'

/** Which model, and where. How it is signed in to makes no difference to where the data goes. */
function nameOf(settings: ModelSettings | null): string {
  if (!settings) return 'practice mode, with no model'
  const place = settings.provider === 'bedrock' ? describeModel(settings).sendsTo : settings.baseUrl.replace(/\/+$/, '')
  return `${settings.model} at ${place}`
}

/** The running app does the work, with its own model. A caller that names another must not find that out afterwards. */
export async function assertSameModel(running: RunningApp, env: NodeJS.ProcessEnv): Promise<void> {
  const wanted = modelFromEnvironment(env)?.settings
  const answer = await running.call(ENVIRONMENT_MODEL, {})
  if (!answer.ok) throw new Refusal(answer.error.code, `The running Who Decides says: ${answer.error.message}`)
  const named = answer.value as ModelSettings | null
  if (!wanted) {
    if (named) process.stderr.write(printable(`The running Who Decides was started with ${nameOf(named)}.\n`))
    return
  }
  const inUse = named ?? (await asking(running.call)('settings.get', {})).model
  if (nameOf(inUse) !== nameOf(wanted))
    throw new Refusal(
      'wrong_state',
      `WD_PROVIDER asks for ${nameOf(wanted)}, but Who Decides is already running, and uses ${nameOf(inUse)}. ` +
        'Nothing was done. Unset WD_PROVIDER, or quit the running one first.',
    )
}
