// One step of one way to install. Usage: main.js install|check WAY

const [step, way] = process.argv.slice(2);
Promise.try(require(`./ways/${way}.js`)[step]).then(
  () => process.exit(0),
  (error) => {
    console.error(error);
    process.exit(1);
  },
);
