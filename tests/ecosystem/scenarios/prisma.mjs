// Prisma 7: `prisma generate`, then the generated TypeScript client (WebAssembly query compiler) on PostgreSQL.
// needs: postgres
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { PrismaPg } from '@prisma/adapter-pg';

const dir = fs.mkdtempSync(`${import.meta.dirname}/.tmp-`);
process.on('exit', () => fs.rmSync(dir, { recursive: true }));
fs.writeFileSync(
  `${dir}/schema.prisma`,
  `generator client {\n provider = "prisma-client"\n output = "./client"\n moduleFormat = "esm"\n generatedFileExtension = "mts"\n importFileExtension = "mts"\n}\ndatasource db {\n provider = "postgresql"\n}\nmodel Note {\n id Int @id @default(autoincrement())\n text String\n}\n`,
);
// generate does not run the schema engine; naming one stops Prisma from downloading it.
execFileSync(
  process.execPath,
  [`${import.meta.dirname}/node_modules/prisma/build/index.js`, 'generate', '--no-hints'],
  { cwd: dir, env: { ...process.env, CHECKPOINT_DISABLE: 1, PRISMA_SCHEMA_ENGINE_BINARY: '/bin/true' } },
);
const { PrismaClient } = await import(`${dir}/client/client.mts`),
  db = new PrismaClient({ adapter: new PrismaPg({}) });
await db.$executeRaw`CREATE TABLE "Note" (id serial PRIMARY KEY, text text NOT NULL)`;
await Promise.all(Array.from({ length: 20 }, (_, i) => db.note.create({ data: { text: `n${i}` } })));
await assert.rejects(
  db.$transaction(async (t) => {
    await t.note.deleteMany();
    throw new Error('no');
  }),
  /no/,
);
assert.equal(await db.note.count({ where: { text: { startsWith: 'n1' } } }), 11);
await db.$executeRaw`DROP TABLE "Note"`;
await db.$disconnect();
console.log('ok prisma');
