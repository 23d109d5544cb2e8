// Fills convex faces into a picture, nearest on top. It needs no WebGL, which some browsers withhold.

const NEAREST = 1; // map units in front of the eye
const TILE = 64; // of the chequer that shows distance and movement
const TILE_SHADE = 0.9;
const FOG_HALF = 2600; // the distance at which half of a colour is left
const PLAIN = 0; // a paint's top byte is this, or 1 + the axis along which its chequer is seen

class Raster {
  #corners = new Float64Array(12);
  #xs = new Float64Array(8);
  #ys = new Float64Array(8);

  constructor(width, height) {
    Object.assign(this, { width, height, image: new ImageData(width, height) });
    this.nearness = new Float32Array(width * height); // 1 / depth, which is linear across a face
    this.paints = new Uint32Array(width * height);
  }

  // `focal` is in pixels. A pitch is downward.
  begin(eye, { yaw, pitch }, focal) {
    const [cy, sy, cp, sp] = [Math.cos(yaw), Math.sin(yaw), Math.cos(pitch), Math.sin(pitch)];
    Object.assign(this, { eye, focal, ahead: [cy * cp, sy * cp, -sp], right: [sy, -cy, 0], down: [-cy * sp, -sy * sp, -cp] });
    this.nearness.fill(0);
  }

  // As [x, y, depth], or null for what is behind the eye.
  project({ x, y, z }) {
    const along = (axis) => (x - this.eye.x) * axis[0] + (y - this.eye.y) * axis[1] + (z - this.eye.z) * axis[2];
    const depth = along(this.ahead);
    const onScreen = (axis, size) => size / 2 + (this.focal * along(axis)) / depth;
    return depth < NEAREST ? null : [onScreen(this.right, this.width), onScreen(this.down, this.height), depth];
  }

  depthAt(x, y) {
    const isInside = x >= 0 && y >= 0 && x < this.width && y < this.height;
    return isInside ? 1 / this.nearness[Math.floor(y) * this.width + Math.floor(x)] : 0;
  }

  // Four corners from `points[first]` on, anticlockwise from outside, and moved by `offset`.
  face(points, first, offset, paint) {
    const { ahead, right, down, eye, focal, width, height } = this;
    const c = this.#corners;
    for (let i = 0; i < 12; i += 3) {
      const x = points[first + i] + offset.x - eye.x, y = points[first + i + 1] + offset.y - eye.y, z = points[first + i + 2] + offset.z - eye.z;
      c[i] = x * right[0] + y * right[1];
      c[i + 1] = x * down[0] + y * down[1] + z * down[2];
      c[i + 2] = x * ahead[0] + y * ahead[1] + z * ahead[2];
    }
    const ux = c[6] - c[0], uy = c[7] - c[1], uz = c[8] - c[2], vx = c[9] - c[3], vy = c[10] - c[4], vz = c[11] - c[5];
    const nx = uy * vz - uz * vy, ny = uz * vx - ux * vz, nz = ux * vy - uy * vx;
    const plane = nx * c[0] + ny * c[1] + nz * c[2];
    if (plane >= 0) return; // it faces away
    const count = this.#clip();
    if (count < 3) return;
    const across = nx / plane / focal, downward = ny / plane / focal;
    this.#fill(count, nz / plane + (across * (1 - width) + downward * (1 - height)) / 2, across, downward, paint);
  }

  // Puts on the screen the part of the face that is in front of the eye. Gives its number of corners.
  #clip() {
    const c = this.#corners, xs = this.#xs, ys = this.#ys;
    let count = 0;
    for (let i = 0, j = 9; i < 12; j = i, i += 3) {
      if (c[i + 2] >= NEAREST !== c[j + 2] >= NEAREST) {
        const part = (NEAREST - c[j + 2]) / (c[i + 2] - c[j + 2]);
        xs[count] = (c[j] + (c[i] - c[j]) * part) / NEAREST;
        ys[count++] = (c[j + 1] + (c[i + 1] - c[j + 1]) * part) / NEAREST;
      }
      if (c[i + 2] >= NEAREST) {
        xs[count] = c[i] / c[i + 2];
        ys[count++] = c[i + 1] / c[i + 2];
      }
    }
    for (let i = 0; i < count; i++) { // so that a pixel's middle is a whole number
      xs[i] = xs[i] * this.focal + (this.width - 1) / 2;
      ys[i] = ys[i] * this.focal + (this.height - 1) / 2;
    }
    return count;
  }

  #fill(count, atCorner, across, downward, paint) {
    const { width, height, nearness, paints } = this;
    const xs = this.#xs, ys = this.#ys;
    let top = Infinity, bottom = -Infinity, least = Infinity, most = -Infinity;
    for (let i = 0; i < count; i++) {
      top = Math.min(top, ys[i]);
      bottom = Math.max(bottom, ys[i]);
      least = Math.min(least, xs[i]);
      most = Math.max(most, xs[i]);
    }
    if (most < 0 || least >= width) return;
    for (let y = Math.max(Math.ceil(top), 0); y < bottom && y < height; y++) {
      let left = Infinity, right = -Infinity;
      for (let i = 0, j = count - 1; i < count; j = i++) {
        if (ys[i] <= y === ys[j] <= y) continue;
        const x = xs[j] + ((xs[i] - xs[j]) * (y - ys[j])) / (ys[i] - ys[j]);
        left = Math.min(left, x);
        right = Math.max(right, x);
      }
      const first = Math.max(Math.ceil(left), 0), end = y * width + Math.min(Math.ceil(right), width);
      let near = atCorner + across * first + downward * y;
      for (let at = y * width + first; at < end; at++, near += across) {
        if (near > nearness[at]) {
          nearness[at] = near;
          paints[at] = paint;
        }
      }
    }
  }

  // Each pixel is shaded once, from its place in space. Far things fade to the sky's colour.
  finish(sky) {
    const { width, height, nearness, paints, eye, focal, ahead, right, down } = this;
    const pixels = new Uint32Array(this.image.data.buffer);
    const skyRed = sky & 255, skyGreen = (sky >> 8) & 255, skyBlue = (sky >> 16) & 255;
    for (let y = 0, at = 0; y < height; y++) {
      const v = (y - (height - 1) / 2) / focal;
      const rowX = ahead[0] + v * down[0], rowY = ahead[1] + v * down[1], rayZ = ahead[2] + v * down[2];
      for (let x = 0; x < width; x++, at++) {
        const paint = paints[at], axis = paint >> 24;
        if (!nearness[at] || axis === PLAIN) {
          pixels[at] = 0xff000000 | (nearness[at] ? paint : sky);
          continue;
        }
        const depth = 1 / nearness[at], u = (x - (width - 1) / 2) / focal;
        const tiles = (axis === 1 ? 0 : Math.floor((eye.x + (rowX + u * right[0]) * depth) / TILE))
          + (axis === 2 ? 0 : Math.floor((eye.y + (rowY + u * right[1]) * depth) / TILE))
          + (axis === 3 ? 0 : Math.floor((eye.z + rayZ * depth) / TILE));
        const fog = depth / (depth + FOG_HALF), own = (1 - fog) * (tiles & 1 ? TILE_SHADE : 1);
        pixels[at] = 0xff000000 | ((paint & 255) * own + skyRed * fog)
          | (((paint >> 8) & 255) * own + skyGreen * fog) << 8 | (((paint >> 16) & 255) * own + skyBlue * fog) << 16;
      }
    }
    return this.image;
  }
}
