// dd-trace with the continuous profiler: samples of the handler are linked with its span and its route.
// needs: postgres
// needs: redis
import zlib from 'node:zlib';
import { Profile } from 'pprof-format';
import { traceWithDatadog } from './support/datadog.mjs';
import { assertIncludes, ROUTE } from './support/traced-app.mjs';

await traceWithDatadog({
  env: { DD_PROFILING_ENABLED: true, DD_PROFILING_UPLOAD_PERIOD: 1 },
  async check({ sent }) {
    const forms = await Promise.all(
      sent
        .filter(({ url }) => /profiling/.test(url))
        .map(({ body, headers }) =>
          new Response(body, { headers: { 'content-type': headers['content-type'] } }).formData(),
        ),
    );
    const stringsOf = async (file) => Profile.decode(zlib.zstdDecompressSync(await file.bytes())).stringTable.strings;
    const strings = await Promise.all(forms.map((form) => stringsOf(form.get('wall.pprof'))));
    assertIncludes(strings.flat(), ['handleUser', 'span id', 'trace endpoint', ROUTE]);
    assertIncludes([...forms[0].keys()], ['space.pprof', 'events.pprof']);
  },
});
console.log('ok dd-profiling');
