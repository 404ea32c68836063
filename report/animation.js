"use strict";
{
  const frames = [...document.querySelectorAll("#animation image[data-caption]")];
  const slider = document.getElementById("frame");
  const button = document.getElementById("play");
  let timer = null;

  const show = () => {
    frames.forEach((frame, n) => (frame.style.visibility = n === slider.valueAsNumber ? "visible" : "hidden"));
    document.getElementById("caption").textContent = frames[slider.valueAsNumber].dataset.caption;
  };
  const advance = () => {
    slider.value = (slider.valueAsNumber + 1) % frames.length;
    show();
  };
  const play = (on) => {
    clearInterval(timer);
    timer = on ? setInterval(advance, Math.min(500, 8000 / frames.length)) : null;
    button.textContent = on ? "Pause" : "Play";
  };

  button.onclick = () => play(timer === null);
  slider.oninput = () => {
    play(false);
    show();
  };
  show();
  play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
}
