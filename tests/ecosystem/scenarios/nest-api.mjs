// NestJS + TypeORM + BullMQ + a pino transport + prom-client, compiled by swc, from start to SIGTERM.
// needs: postgres
// needs: redis
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { transform } from '@swc/core';

const dir = fs.mkdtempSync(`${import.meta.dirname}/.tmp-`);
process.on('exit', () => fs.rmSync(dir, { recursive: true }));
const source = `// NestJS (Express) + TypeORM on PostgreSQL + BullMQ on Redis + pino with a worker transport + prom-client.
import 'reflect-metadata';
import { NestFactory } from '@nestjs/core';
import { Body, Controller, Get, Header, Injectable, Module, NotFoundException, Param, ParseIntPipe, Post } from '@nestjs/common';
import { Column, DataSource, Entity, PrimaryGeneratedColumn } from 'typeorm';
import { Queue, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import pino from 'pino';
import { pinoHttp } from 'pino-http';
import prom from 'prom-client';

@Entity('products')
class Product {
  @PrimaryGeneratedColumn() id: number;
  @Column('text') name: string;
  @Column('int') cents: number;
  @Column('boolean', { default: false }) indexed: boolean;
}
const logger = pino({ level: process.env.LOG_LEVEL ?? 'info', transport: { target: 'pino/file', options: { destination: process.env.LOG_FILE ?? '/dev/null' } } });
const db = await new DataSource({ type: 'postgres', host: process.env.PGHOST, port: Number(process.env.PGPORT), username: process.env.PGUSER, password: process.env.PGPASSWORD, database: process.env.PGDATABASE, entities: [Product], synchronize: true }).initialize();
const repo = db.getRepository(Product);
if (!(await repo.count())) await repo.insert(Array.from({ length: 1000 }, (_, i) => ({ name: \`Product \${i + 1}\`, cents: i * 137 % 10000 })));
const connection = new Redis(process.env.REDIS_URL, { maxRetriesPerRequest: null });
const queue = new Queue('index', { connection });
const worker = new Worker('index', async (job) => { await repo.update(job.data.id, { indexed: true }); }, { connection });
prom.collectDefaultMetrics();
const seconds = new prom.Histogram({ name: 'http_seconds', help: 'latency', labelNames: ['status'] });

@Injectable()
class Products {
  list() { return repo.find({ take: 50, order: { id: 'ASC' } }); }
  async one(id: number) { const p = await repo.findOneBy({ id }); if (!p) throw new NotFoundException(); return p; }
  async add(body: any) { const p = await db.transaction((m) => m.save(Product, { name: body.name, cents: body.cents })); await queue.add('index', { id: p.id }, { removeOnComplete: true }); return p; }
  async onApplicationShutdown() { await worker.close(); await queue.close(); await connection.quit(); await db.destroy(); logger.info('stopped'); await new Promise((r) => logger.flush(r)); }
}
@Controller()
class Api {
  constructor(private readonly products: Products) {}
  @Get('health') health() { return { ok: true }; }
  @Get('products') list() { return this.products.list(); }
  @Get('products/:id') one(@Param('id', ParseIntPipe) id: number) { return this.products.one(id); }
  @Post('products') add(@Body() body: any) { return this.products.add(body); }
  @Get('metrics') @Header('content-type', 'text/plain') metrics() { return prom.register.metrics(); }
}
@Module({ controllers: [Api], providers: [Products] })
class App {}

const app = await NestFactory.create(App, { logger: ['error', 'warn'] });
app.use(pinoHttp({ logger }));
app.use((req, res, next) => { const end = seconds.startTimer(); res.on('finish', () => end({ status: res.statusCode })); next(); });
app.enableShutdownHooks();
await app.listen(Number(process.env.PORT ?? 3001), '127.0.0.1');
console.log(\`listening \${await app.getUrl()}\`);
`;
fs.writeFileSync(
  `${dir}/main.mjs`,
  (
    await transform(source, {
      jsc: {
        target: 'es2022',
        parser: { syntax: 'typescript', decorators: true },
        transform: { legacyDecorator: true, decoratorMetadata: true, useDefineForClassFields: false },
      },
    })
  ).code,
);
const child = spawn(process.execPath, [`${dir}/main.mjs`], {
  stdio: ['ignore', 'pipe', 'inherit'],
  env: { ...process.env, PORT: 0, LOG_FILE: `${dir}/log` },
});
const base = String((await once(child.stdout, 'data'))[0]).match(/http:\S+/)[0];
const get = async (path) => (await fetch(base + path)).json();
assert.equal((await get('/products')).length, 50);
assert.equal((await get('/products/x')).statusCode, 400);
assert.equal((await get('/products/999999')).statusCode, 404);
const made = await Promise.all(
  Array.from({ length: 20 }, async (_, cents) =>
    (
      await fetch(`${base}/products`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({ name: 'new', cents }),
      })
    ).json(),
  ),
);
for (const { id } of made) while (!(await get(`/products/${id}`)).indexed) await new Promise((r) => setTimeout(r, 20));
assert.match(await (await fetch(`${base}/metrics`)).text(), /http_seconds_count\{status="201"\} 20/);
child.kill('SIGTERM');
assert.deepEqual(await once(child, 'exit'), [null, 'SIGTERM']);
const log = fs
  .readFileSync(`${dir}/log`, 'utf8')
  .trim()
  .split('\n')
  .map((l) => JSON.parse(l));
assert.equal(
  log.filter((l) => l.res?.statusCode === 201 && l.req.remoteAddress === '127.0.0.1' && l.req.headers.host).length,
  20,
);
console.log('ok nest-api');
