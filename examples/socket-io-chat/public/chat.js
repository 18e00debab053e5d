const socket = io();
const form = document.querySelector('form');

function showTransport() {
  document.querySelector('#status').textContent = `Connected over ${socket.io.engine.transport.name}`;
}

socket.on('connect', () => {
  showTransport();
  socket.io.engine.on('upgrade', showTransport);
});

socket.on('message', ({ from, text }) => {
  const item = document.createElement('li');
  item.textContent = `${from}: ${text}`;
  document.querySelector('#messages').append(item);
});

form.addEventListener('submit', (event) => {
  event.preventDefault();
  socket.emit('message', form.elements.text.value);
  form.reset();
});
