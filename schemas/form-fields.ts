import type { FormValues } from './types.generated.ts'
import type { ChoiceGroup, FormField } from './views.ts'

export function isSecret({ type }: FormField): boolean {
  return type === 'secret' || type === 'secret_list'
}

/** What the person has chosen in a group, in the words of its fields. */
export function chosenIn({ fields }: ChoiceGroup, choices: FormValues): string[] {
  return fields.flatMap(({ name, label, type, choices: offered }) => {
    const value = choices[name]
    if (!value) return []
    return type === 'switch' ? label : `${label}: ${offered?.find((each) => each.value === value)?.label ?? value}`
  })
}
