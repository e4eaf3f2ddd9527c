/* A map that can be moved by mouse, touch or keyboard. Leaflet does the moving, and two canvases hold the picture. */
import { fill, h } from '../kit/dom.js';
import { button } from '../kit/widgets.js';
import { drawGround } from './ground.js';
import { Pen } from './pen.js';

const STREET_ZOOM = 1;
const FIT_PADDING_PX = 60;

export class MapView {
  /** @type {Chart | null} */
  chart = null;

  /** @type {(pen: Pen, chart: Chart) => void} draws whatever lies over the ground */
  overlay = () => undefined;

  /** @type {((point: Point) => void) | null} for a click, or for Enter with the middle of the map */
  onPick = null;

  /** Set once the user has moved the map. */
  isSteered = false;

  #ground = h('canvas');
  #over = h('canvas');
  #prompt = h('div', { class: 'map-prompt', hidden: true });
  #credit = h('small', { class: 'map-credit' });
  #surface = h('div', { class: 'map-surface', role: 'application', 'aria-label': 'Map. Arrow keys move it, plus and minus zoom, and Enter picks its middle.' });
  #isGroundStale = true;
  #frame = 0;

  /** @type {(() => void) | null} */
  #framing = null;

  /** @type {((point: Point | null) => void) | null} */
  #answer = null;

  /**
   * @param {AbortSignal} signal
   * @param {...Child} tools
   */
  constructor(signal, ...tools) {
    this.map = L.map(this.#surface, {
      crs: L.CRS.Simple, minZoom: -6, maxZoom: 4, zoomSnap: 0.25, zoomAnimation: false, zoomControl: false,
      attributionControl: false, trackResize: false, doubleClickZoom: false,
    }).setView([0, 0], 0);
    const zoomBy = (/** @type {number} */ step) => () => {
      this.isSteered = true;
      this.map.setZoom(this.map.getZoom() + step);
    };
    this.element = h('div', { class: 'map' }, this.#ground, this.#over, this.#surface, h('i', { class: 'crosshair' }), this.#prompt,
      h('div', { class: 'map-tools' }, tools, button('+', zoomBy(1), { name: 'Zoom in' }), button('−', zoomBy(-1), { name: 'Zoom out' })),
      this.#credit);
    this.#listen(signal);
  }

  /** @param {AbortSignal} signal */
  #listen(signal) {
    this.map.on('move zoom resize', () => this.redraw(true));
    this.map.on('click', (/** @type {L.LeafletMouseEvent} */ event) => this.#picked(event.latlng));
    for (const kind of ['pointerdown', 'wheel', 'keydown']) {
      this.#surface.addEventListener(kind, (event) => {
        this.isSteered ||= !(event instanceof KeyboardEvent && event.key === 'Tab');
      }, { passive: true });
    }
    this.#surface.addEventListener('keydown', (event) => {
      if (event.key === 'Escape') this.#answer?.(null);
      if (event.key !== 'Enter') return;
      event.preventDefault();
      this.#picked(this.map.getCenter());
    });
    const watcher = new ResizeObserver(() => {
      this.map.invalidateSize();
      if (!this.isSteered) this.#framing?.();
    });
    watcher.observe(this.#surface);
    signal.addEventListener('abort', () => {
      watcher.disconnect();
      cancelAnimationFrame(this.#frame);
      this.chart = null;
      this.map.remove();
    });
  }

  /** @param {L.LatLng} place */
  #picked({ lng, lat }) {
    (this.#answer ?? this.onPick)?.({ x: lng, y: lat });
  }

  /** @param {Chart} chart */
  setChart(chart) {
    this.chart = chart;
    this.#credit.textContent = chart.credit.replace('(c)', '©');
    this.element.dataset.city = chart.hash;
    const [west, south, east, north] = chart.box;
    if (!this.isSteered) this.fit([{ x: west, y: south }, { x: east, y: north }]);
    this.redraw(true);
  }

  /** @param {Point[]} points */
  fit(points) {
    this.#framing = () => {
      if (points.length === 0 || !this.chart || this.map.getSize().x === 0) return;
      const bounds = L.latLngBounds(points.map(({ x, y }) => [y, x]));
      this.map.fitBounds(bounds, { maxZoom: STREET_ZOOM, padding: [FIT_PADDING_PX, FIT_PADDING_PX], animate: false });
    };
    this.#framing();
  }

  /**
   * Moves only when one of the points nears the edge, and not once the user has taken over.
   * @param {Point[]} points
   */
  keepInView(points) {
    const inner = this.map.getBounds().pad(-0.05);
    const isLost = points.some(({ x, y }) => !inner.contains([y, x]));
    const wanted = points.length > 0 ? this.map.getBoundsZoom(L.latLngBounds(points.map(({ x, y }) => [y, x])).pad(0.5)) : -Infinity;
    const isTooFar = Math.min(wanted, STREET_ZOOM) - this.map.getZoom() >= 0.75;
    if (!this.isSteered && (isLost || isTooFar)) this.fit(points);
  }

  /** @param {boolean} [hasMoved] */
  redraw(hasMoved = false) {
    this.#isGroundStale ||= hasMoved;
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      if (!this.chart || !this.element.isConnected) return;
      if (this.#isGroundStale) drawGround(new Pen(this.#ground, this.map), this.chart);
      this.#isGroundStale = false;
      this.overlay(new Pen(this.#over, this.map), this.chart);
    });
  }

  /**
   * Asks for a place.
   * @param {string} question
   * @returns {Promise<Point | null>} null when the user cancels
   */
  pick(question) {
    this.#answer?.(null);
    const asker = document.activeElement;
    return new Promise((resolve) => {
      this.#answer = (point) => {
        this.#answer = null;
        this.#prompt.hidden = true;
        if (asker instanceof HTMLElement) asker.focus();
        resolve(point);
      };
      fill(this.#prompt, h('span', { role: 'status' }, question), button('Cancel', () => this.#answer?.(null)));
      this.#prompt.hidden = false;
      this.element.scrollIntoView({ block: 'nearest' });
      this.#surface.focus();
    });
  }
}
