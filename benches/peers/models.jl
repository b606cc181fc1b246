# Four of the models as plain Julia loops. peer.rs says how it is driven.
using Random

function quarter_circle(rng::Xoshiro)::Bool
    x, y = rand(rng), rand(rng)
    x * x + y * y < 1
end

function triangular(rng::Xoshiro, low::Float64, high::Float64, mode::Float64)::Float64
    u, width = rand(rng), high - low
    u * width < mode - low ? low + sqrt(u * width * (mode - low)) : high - sqrt((1 - u) * width * (high - mode))
end

function cost(rng::Xoshiro)::Float64
    total = triangular(rng, 10.0, 20.0, 12.0) + triangular(rng, 30.0, 80.0, 40.0) + exp(3.0 + 0.4 * randn(rng))
    if rand(rng) < 0.2
        total += triangular(rng, 5.0, 50.0, 10.0)
    end
    total * (1.0 + 0.05 * randn(rng))
end

function asian(rng::Xoshiro; spot=100.0, strike=100.0, rate=0.05, volatility=0.2, steps=12)::Float64
    drift = (rate - volatility^2 / 2) / steps
    shock = volatility * sqrt(1 / steps)
    total = 0.0
    for _ in 1:steps
        spot *= exp(drift + shock * randn(rng))
        total += spot
    end
    exp(-rate) * max(total / steps - strike, 0.0)
end

function darts(rng::Xoshiro)::Int
    score, throws = 301, 0
    while score > 0
        dart = rand(rng, 0:20)
        throws += 1
        if dart <= score
            score -= dart
        end
    end
    throws
end

function mean_of(trial::F, seed::Int, trials::Int)::Float64 where {F}
    rng = Xoshiro(seed)
    total = 0 + @inline trial(rng)
    for _ in 2:trials
        total += @inline trial(rng)
    end
    total / trials
end

function serve(trial::F)::Nothing where {F}
    for (seed, line) in enumerate(eachline(stdin))
        trials = parse(Int, line)
        seconds = @elapsed mean = mean_of(trial, seed, trials)
        println(trials, " ", seconds, " ", mean)
        flush(stdout)
    end
end

serve(Dict("pi" => quarter_circle, "cost" => cost, "asian" => asian, "darts" => darts)[ARGS[1]])
