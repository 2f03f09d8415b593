// Runs the cases about targets in WebGL. They are statements that are both C and JavaScript, with the names of cases.h.

let gl;
let mustShow;

function made(kind, target) {
  const object = gl[`create${kind}`]();
  gl[`bind${kind}`](...(target ? [target] : []), object);
  return object;
}

function shader(stage, source) {
  const compiled = gl.createShader(stage);
  gl.shaderSource(compiled, source);
  gl.compileShader(compiled);
  return compiled;
}

function use(vertex, fragment) {
  const program = gl.createProgram();
  gl.attachShader(program, shader(gl.VERTEX_SHADER, vertex));
  gl.attachShader(program, shader(gl.FRAGMENT_SHADER, fragment));
  gl.bindAttribLocation(program, 0, "position");
  gl.linkProgram(program);
  gl.useProgram(program);
  return program;
}

function useColour(declarations, colour) {
  return use(
    "attribute vec2 position; void main() { gl_Position = vec4(position, 0.0, 1.0); }",
    `precision mediump float; ${declarations} void main() { gl_FragColor = ${colour}; }`,
  );
}

function buffer(target, size, data) {
  const object = made("Buffer", target);
  gl.bufferData(target, data ?? size, gl.STATIC_DRAW);
  return object;
}

function texture2d(width, height) {
  const [object, pixels] = [made("Texture", gl.TEXTURE_2D), new Uint8Array(width * height * 4).fill(200)];
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return object;
}

function setTexture(names, value) {
  for (const name of names) gl.texParameteri(gl.TEXTURE_2D, gl[`TEXTURE_${name}`], value);
}

const helpers = {
  NULL: null,
  GL_FALSE: 0,
  GL_TRUE: 1,
  AT: (offset) => offset,
  ENUMS: (...values) => values,
  BYTES: (...values) => new Uint8Array(values),
  SHORTS: (...values) => new Uint16Array(values),
  FLOATS: (...values) => new Float32Array(values),
  buffer,
  use,
  link_and_use: (program) => gl.linkProgram(program) ?? gl.useProgram(program),
  texture_2d: texture2d,
  draw: () => gl.drawArrays(gl.TRIANGLES, 0, 3),
  set_filter: (filter) => setTexture(["MIN_FILTER", "MAG_FILTER"], filter),
  set_wrap: (wrap) => setTexture(["WRAP_S", "WRAP_T"], wrap),
  read_centre: (format, type) => gl.readPixels(8, 8, 1, 1, format, type, new Uint8Array(16)),
  glDrawBuffers: (_, buffers) => gl.drawBuffers(buffers),
  glUniformMatrix2fv: (location, _, transpose, values) => gl.uniformMatrix2fv(location, transpose, values),
  glTransformFeedbackVaryings: (program, _, names, mode) => gl.transformFeedbackVaryings(program, names, mode),
  NAMES: (...names) => names,
  use_textured() {
    mustShow = true;
    useColour("uniform sampler2D picture;", "texture2D(picture, vec2(0.5))");
  },
  render_target(width, height) {
    const colour = texture2d(width, height);
    made("Framebuffer", gl.FRAMEBUFFER);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, colour, 0);
  },
  attach(point, format, side) {
    const object = made("Renderbuffer", gl.RENDERBUFFER);
    gl.renderbufferStorage(gl.RENDERBUFFER, format, side, side);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, point, gl.RENDERBUFFER, object);
  },
};

// What WebGL has no name for is given as -1, which no call takes.
function lookUp(name) {
  if (name in helpers) return helpers[name];
  if (name.startsWith("GL_")) return gl[name.slice(3)] ?? -1;
  const method = gl[name[2].toLowerCase() + name.slice(3)];
  return method ? method.bind(gl) : () => gl.enable(-1);
}

function verdict(kind, code) {
  gl = new OffscreenCanvas(64, 64).getContext(kind, { stencil: true, antialias: false });
  mustShow = false;
  buffer(gl.ARRAY_BUFFER, 0, new Float32Array([-1, -1, 3, -1, -1, 3]));
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(0);
  useColour("", "vec4(1.0)");
  const names = [...new Set([...Object.keys(helpers), ...(code.match(/\b(gl[A-Z]|GL_)\w+/g) ?? [])])];
  new Function(...names, code)(...names.map(lookUp));
  const [error, centre] = [gl.getError(), new Uint8Array(4)];
  if (mustShow) gl.readPixels(8, 8, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, centre);
  gl.getExtension("WEBGL_lose_context").loseContext();
  return error || (mustShow && !centre[0]) ? "refused" : "taken";
}

// One line for each case, one for each limit with its last value or `none`, and one for each extension.
globalThis.report = (kind, cases, limits) => {
  const lines = cases.map((code) => verdict(kind, code));
  gl = new OffscreenCanvas(1, 1).getContext(kind);
  const last = (value) => (ArrayBuffer.isView(value) ? value.at(-1) : (value ?? "none"));
  lines.push(...limits.map((name) => last(gl.getParameter(lookUp(name)))));
  const marked = [...lines.map((line) => `= ${line}`), ...gl.getSupportedExtensions().map((name) => `+ ${name}`)];
  document.documentElement.textContent = ["", ...marked, ""].join("\n");
};
