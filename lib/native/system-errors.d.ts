export function table(): [errno: number, name: string, description: string][];
