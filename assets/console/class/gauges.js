/* A driver's speed, wheel and pedals, live or replayed. */
import { h, icon, setText } from '../kit/dom.js';
import { speedIn, speedUnit } from '../kit/words.js';

export function gauges() {
  const [speed, unit, wheel] = [h('b'), h('small'), icon('wheel')];
  const steering = h('span', { class: 'steering', role: 'img' }, wheel);
  const [throttle, brake] = [h('meter', { value: 0 }), h('meter', { value: 0, class: 'brake' })];
  const element = h('div', { class: 'gauges' }, h('span', { class: 'speed' }, speed, unit), steering,
    h('div', { class: 'pedals' }, h('label', {}, 'Throttle', throttle), h('label', {}, 'Brake', brake)));

  /**
   * @param {Controls} controls
   * @param {boolean} isMph
   */
  function update(controls, isMph) {
    const degrees = Math.round(controls.steer ?? 0);
    setText(speed, controls.speed === null ? '–' : String(speedIn(controls.speed, isMph)));
    setText(unit, speedUnit(isMph));
    wheel.style.rotate = `${-degrees}deg`;
    steering.setAttribute('aria-label', `Wheel ${Math.abs(degrees)} degrees ${degrees < 0 ? 'right' : 'left'}`);
    throttle.value = controls.throttle ?? 0;
    brake.value = controls.brake ?? 0;
  }
  return { element, update };
}
