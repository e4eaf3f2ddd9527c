/* Draws on a canvas in the city's metres. Sizes are in pixels unless their names say otherwise. */
import { boxOf } from './geometry.js';

export const INK = '#17252b';
const MARGIN_PX = 40;

export class Pen {
  /**
   * Clears the canvas, and fits it to the map's present view.
   * @param {HTMLCanvasElement} canvas
   * @param {L.Map} map
   */
  constructor(canvas, map) {
    const size = map.getSize();
    const [width, height] = [Math.round(size.x * devicePixelRatio), Math.round(size.y * devicePixelRatio)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    this.context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.context.clearRect(0, 0, size.x, size.y);
    Object.assign(this.context, { lineCap: 'round', lineJoin: 'round', textAlign: 'center', textBaseline: 'middle' });
    /** Pixels to a metre. */
    this.scale = 2 ** map.getZoom();
    const corner = map.containerPointToLatLng([0, 0]);
    this.west = corner.lng;
    this.north = corner.lat;
    const margin = MARGIN_PX / this.scale;
    this.box = [this.west - margin, this.north - size.y / this.scale - margin, this.west + size.x / this.scale + margin, this.north + margin];
  }

  /** @param {Point} point */
  pixel({ x, y }) {
    return { x: (x - this.west) * this.scale, y: (this.north - y) * this.scale };
  }

  /** @param {Point} point */
  sees({ x, y }) {
    return x > this.box[0] && y > this.box[1] && x < this.box[2] && y < this.box[3];
  }

  /** @param {number[]} line */
  seesLine(line) {
    const box = boxOf(line);
    return box[2] > this.box[0] && box[3] > this.box[1] && box[0] < this.box[2] && box[1] < this.box[3];
  }

  /** @param {number[][]} lines */
  trace(lines) {
    this.context.beginPath();
    for (const line of lines) {
      for (let i = 0; i < line.length; i += 2) {
        this.context[i === 0 ? 'moveTo' : 'lineTo']((line[i] - this.west) * this.scale, (this.north - line[i + 1]) * this.scale);
      }
    }
  }

  /**
   * @param {number[]} line
   * @param {string} colour
   * @param {number} width
   * @param {number[]} [dashes]
   */
  stroke(line, colour, width, dashes = []) {
    this.trace([line]);
    Object.assign(this.context, { strokeStyle: colour, lineWidth: width, lineCap: dashes.length > 0 ? 'butt' : 'round' });
    this.context.setLineDash(dashes);
    this.context.stroke();
    this.context.setLineDash([]);
  }

  /**
   * @param {number[][]} rings
   * @param {string} colour
   */
  fill(rings, colour) {
    this.trace(rings);
    this.context.fillStyle = colour;
    this.context.fill('evenodd');
  }

  /**
   * A shape in pixels round a place, with x pointing along the heading.
   * @param {Point & {heading?: number}} pose
   * @param {Path2D} outline
   * @param {string} colour
   * @param {string} [edge]
   */
  shape(pose, outline, colour, edge = '#fff') {
    const { context } = this;
    const at = this.pixel(pose);
    context.save();
    context.translate(at.x, at.y);
    context.rotate(-(pose.heading ?? 0));
    Object.assign(context, { fillStyle: colour, strokeStyle: edge, lineWidth: 3 });
    context.stroke(outline);
    context.fill(outline);
    context.restore();
  }

  /**
   * There may be a thousand of these and of dots, so they make no path object and save no state.
   * @param {Pose} pose
   * @param {number} along
   * @param {number} across
   * @param {string} colour
   */
  block(pose, along, across, colour) {
    const at = this.pixel(pose);
    const [cosine, sine] = [Math.cos(pose.heading) * devicePixelRatio, Math.sin(pose.heading) * devicePixelRatio];
    this.context.fillStyle = colour;
    this.context.setTransform(cosine, -sine, sine, cosine, at.x * devicePixelRatio, at.y * devicePixelRatio);
    this.context.fillRect(-along / 2, -across / 2, along, across);
    this.context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  }

  /**
   * @param {Point} point
   * @param {number} radius
   * @param {string} colour
   */
  dot(point, radius, colour) {
    const at = this.pixel(point);
    this.context.fillStyle = colour;
    this.context.beginPath();
    this.context.arc(at.x, at.y, radius, 0, 2 * Math.PI);
    this.context.fill();
  }

  /**
   * @param {Point & {heading?: number}} pose
   * @param {string} text
   * @param {{colour?: string, halo?: string, font?: string, lift?: number}} [look]
   */
  write(pose, text, { colour = INK, halo = '#fff', font = '600 13px', lift = 0 } = {}) {
    const { context } = this;
    const at = this.pixel(pose);
    const heading = pose.heading ?? 0;
    context.save();
    context.translate(at.x, at.y - lift);
    context.rotate(Math.cos(heading) < 0 ? Math.PI - heading : -heading);
    Object.assign(context, { font: `${font} system-ui, sans-serif`, fillStyle: colour, strokeStyle: halo, lineWidth: 3.5 });
    context.strokeText(text, 0, 0);
    context.fillText(text, 0, 0);
    context.restore();
  }

  /**
   * A round marker with a letter or a number in it.
   * @param {Point} point
   * @param {string} text
   * @param {string} colour
   */
  badge({ x, y }, text, colour) {
    this.shape({ x, y }, disc(11), colour);
    this.write({ x, y }, text, { colour: '#fff', halo: colour, font: '700 12px' });
  }
}

/** @param {number} radius */
export const disc = (radius) => new Path2D(`M${radius} 0A${radius} ${radius} 0 1 0 ${radius} 0.01z`);

export const ARROW = new Path2D('M13 0L-9 9L-5 0L-9-9z');
