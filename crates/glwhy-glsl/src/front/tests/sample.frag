#version 450
#extension GL_ARB_gpu_shader_int64 : enable
#define COUNT ( 2 + 1 )
#define JOIN(a, b) a ## b
#define SCALE(x) ( ( x ) * 0.5 )
#if defined ( COUNT ) && COUNT > 1 || defined GL_ARB_other
precision highp float ;
#elif __LINE__ << 2
#error never
#endif
struct Light { vec3 at ; float power [ COUNT ] ; } ;
const Light SUN = Light ( vec3 ( 1 , 2.5 , 3u ) , float [ ] ( 1.0 , 2.0 , 3.0 ) ) ;
const int GRID [ 2 ] [ 2 ] = { { 1 , 0x7FFFFFFF } , { - 3 % 2 , 1 << 4 } } ;
const mat2 TURN = mat2 ( mat3 ( 2.0lf ) ) ;
layout ( std140 , binding = GRID [ 0 ] [ 0 ] ) uniform Scene { Light lights [ 4 ] ; mat4 view ; } scene ;
buffer Counts { uint counts [ ] ; } ;
uniform sampler2D image ;
subroutine float Way ( float ) ;
subroutine uniform Way way ;
in JOIN ( vec , 2 ) uv ;
out vec4 colour ;
invariant colour ;
float shade ( in vec3 , out float ) ;
subroutine ( Way ) float halve ( float x ) { return SCALE ( x ) ; }
float shade ( vec3 normal , out float rest ) { rest = SUN . power [ 1 ] ; return max ( dot ( normal , SUN . at ) , 0.0 ) ; }
void main ( ) {
    float rest , sum = way ( 1.0 ) ;
    for ( int i = 0 ; i < scene . lights . length ( ) ; ++ i ) {
        if ( i == 1 ) continue ; else if ( ! ( sum < 2.0 ) ) break ;
        sum += shade ( scene . lights [ i ] . at . zyx , rest ) ;
    }
    while ( bool more = sum > 9.0 ) sum /= 2.0 ;
    do { sum -- ; } while ( false ) ;
    switch ( int ( counts [ 0 ] ) ) { case 1 : discard ; default : break ; }
    colour = sum > 0.0 ? texture ( image , TURN * uv ) : scene . view * gl_FragCoord ;
}
