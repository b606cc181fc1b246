# Both games in tuned Julia. peer.rs says how it is driven.
using Random

const BLOCK = 4096

function skeeball(rng::Xoshiro, throws::Int)::Float64
    xs, ys = Vector{Float32}(undef, BLOCK), Vector{Float32}(undef, BLOCK)
    points = 0
    for _ in 1:throws÷BLOCK
        rand!(rng, xs)
        rand!(rng, ys)
        n40 = n30 = n20 = n10 = Int32(0)
        @inbounds @fastmath @simd for i in 1:BLOCK
            x, y = 48f0 * xs[i] - 24f0, 60f0 * ys[i]
            across = x * x
            lower = across + (y - 38f0)^2
            in40 = across + (y - 5f0)^2 <= 16f0
            in30 = across + (y - 26f0)^2 <= 25f0
            n40 += in40 % Int32
            n30 += in30 % Int32
            n20 += (lower <= 36f0) % Int32
            n10 += (lower <= 324f0) % Int32
        end
        # The 30 and the 20 lie wholly inside the 10.
        points += 40n40 + 30n30 + 20n20 + 10(n10 - n30 - n20)
    end
    points / throws
end

function darts(rng::Xoshiro, games::Int)::Float64
    lengths = zeros(Int, 4096)
    # Several times quicker than rand(rng, 0:20), for a bias of 5 in 10^9.
    words, next = Vector{UInt32}(undef, BLOCK), BLOCK + 1
    for _ in 1:games
        score, throws = UInt64(301), 0
        while score > 0
            if next > BLOCK
                rand!(rng, words)
                next = 1
            end
            dart = (21 * UInt64(@inbounds words[next])) >> 32
            score = min(score, score - dart)  # too high a dart wraps round
            next += 1
            throws += 1
        end
        lengths[throws] += 1
    end
    sum(lengths .* eachindex(lengths)) / games
end

function serve(play::Function)::Nothing
    rng = Xoshiro(1)
    for line in eachline(stdin)
        trials = cld(parse(Int, line), BLOCK) * BLOCK
        seconds = @elapsed mean = play(rng, trials)
        println(trials, " ", seconds, " ", mean)
        flush(stdout)
    end
end

serve(ARGS[1] == "skeeball" ? skeeball : darts)
