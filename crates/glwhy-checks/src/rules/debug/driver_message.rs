rule! {
    /// The driver sent a debug message that came with no GL error.
    ///
    /// A message of type error is an error. One about undefined behaviour is a warning. Those about performance,
    /// portability and deprecation are notes, and so are the costs that correct programs pay too. Known noise, such as
    /// shader statistics, is left out, like the messages that the program inserts itself.
    ///
    /// ## Fix
    /// The words are the driver's own, and differ between vendors. The line is the call that caused them.
    ///
    /// ## Example
    /// ```diff core45
    /// -GLenum usage = GL_STATIC_DRAW;
    /// +GLenum usage = GL_DYNAMIC_DRAW;
    ///  buffer(GL_ARRAY_BUFFER, 0, NULL);
    ///  glBufferData(GL_ARRAY_BUFFER, 4, NULL, usage);
    ///  for (int i = 0; i < 10; i++) glBufferSubData(GL_ARRAY_BUFFER, 0, 4, &i);
    /// ```
    /// > the driver reports a performance problem in glBufferSubData
    "driver-message": Error,
}
